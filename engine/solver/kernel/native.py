"""The types that Cython gives to the kernel's values. `native.pyi` has those that Python does."""

import cython

Int = cython.typedef(cython.longlong)
Const = cython.typedef(cython.const[Int])
Cards = cython.typedef(cython.longlong)  # a set of cards
Row = cython.typedef(cython.longlong[10])  # one number for each pile
Table = cython.typedef(cython.longlong[:, ::1])
Table16 = cython.typedef(cython.ushort[:, ::1])
Table32 = cython.typedef(cython.int[:, ::1])
