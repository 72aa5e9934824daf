# Writes ${SYMBOL}.c: a table of the files under DIRECTORY that match PATTERN.
file(GLOB_RECURSE names RELATIVE "${DIRECTORY}" "${DIRECTORY}/${PATTERN}")
set(rows "")
foreach(name IN LISTS names)
  file(READ "${DIRECTORY}/${name}" bytes HEX)
  file(SIZE "${DIRECTORY}/${name}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "    {\"${name}\", \"${bytes}\", ${size}},\n")
endforeach()
file(WRITE "${SYMBOL}.c"
  "#include \"base/embedded.h\"\n\nconst weft_embedded_file ${SYMBOL}[] = {\n${rows}    {0},\n};\n")
