// The facts that the `safe` policy keeps, whichever kind of metadata holds them.
#pragma once

// A date in EXIF's notation. A string is empty if its value is unknown.
typedef struct weft_date {
    char local_time[sizeof "2020:02:29 12:34:56"];
    char utc_offset[sizeof "+01:00"];
} weft_date;

typedef struct weft_attribution {
    const char *artist, *copyright; // UTF-8, or nullptr
    weft_date capture_date;
    weft_date creation_date; // of the digital image: EXIF's DateTimeDigitized
} weft_attribution;

// Parses a date in the notation of EXIF, XMP or IPTC. The result is empty unless `text`, which may
// be nullptr, starts with a valid year, month and day.
weft_date weft_date_parse(const char *text);

// Returns `preferred`, with each missing value taken from `fallback`.
weft_attribution weft_attribution_merge(weft_attribution preferred, weft_attribution fallback);
