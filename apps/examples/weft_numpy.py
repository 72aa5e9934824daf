"""Runs weft pipelines on NumPy arrays, through ctypes."""

import ctypes
from ctypes import byref, c_bool, c_char, c_int, c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

SAMPLES = {np.dtype(name): i + 1 for i, name in enumerate(["u1", "u2", "f4", "f2"])}

library = ctypes.CDLL("libweft.so.0")


class Error(ctypes.Structure):
    _fields_ = (("status", c_int), ("message", c_char * 4092))


class Format(ctypes.Structure):
    _fields_ = (("order", c_int), ("sample", c_int), ("premultiplied", c_bool))


class Pixels(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("stride", c_size_t),
        ("width", c_int),
        ("height", c_int),
        ("format", Format),
    )


def call_checked(function: str, *arguments: object) -> None:
    """Calls a weft function whose last argument is a weft_error."""
    error = Error()
    if library[function](*arguments, byref(error)) != 0:
        raise RuntimeError(error.message.decode(errors="replace"))


def view(array: NDArray[Any]) -> Pixels:
    """Describes an array of rows, columns and channels, whose rows may have gaps."""
    height, width, channels = array.shape
    stride = array.strides[0] if height > 1 else 0
    # Orders 1 to 4 are gray, gray and alpha, RGB and RGBA.
    return Pixels(array.ctypes.data, stride, width, height, Format(channels, SAMPLES[array.dtype]))


class Pipeline:
    """A chain of filters on a device. Threads may call it at once."""

    def __init__(self, chain: str) -> None:
        self._pipeline, self._context = c_void_p(), c_void_p()
        call_checked("weft_pipeline_from_chain", chain.encode(), None, byref(self._pipeline))
        call_checked("weft_context_create", None, byref(self._context))

    def __del__(self) -> None:
        library.weft_pipeline_destroy(self._pipeline)
        library.weft_context_destroy(self._context)

    def __call__(self, image: NDArray[Any]) -> NDArray[Any]:
        pixels = np.atleast_3d(image)
        if image.ndim not in (2, 3) or pixels.size == 0 or pixels.shape[2] > 4:
            raise ValueError(f"{image.shape} is not rows, columns and 1 to 4 channels")
        if image.dtype not in SAMPLES:
            raise ValueError(f"{image.dtype} is not uint8, uint16, float16 or float32")
        if not pixels[0].flags.c_contiguous or pixels.strides[0] < pixels[0].nbytes:
            pixels = np.ascontiguousarray(pixels)
        shape = Pixels()
        call_checked("weft_output_shape", self._pipeline, byref(view(pixels)), byref(shape))
        result = np.empty((shape.height, shape.width, shape.format.order), image.dtype)
        call_checked(
            "weft_run", self._context, self._pipeline, byref(view(pixels)), byref(view(result))
        )
        return result[:, :, 0] if shape.format.order == 1 else result


def main() -> None:
    photo = np.random.default_rng(1).integers(0, 256, (480, 640, 3), dtype=np.uint8)
    negative = Pipeline("invert | crop margin=10")
    window = photo[100:300, 200:500]  # a view, which weft reads where it is
    result = negative(window)
    print(result.shape, np.array_equal(result, 255 - window[10:-10, 10:-10]))


if __name__ == "__main__":
    main()
