"""The searches: Python that runs as it is, and that Cython compiles into `_compiled`.

The build joins these modules into one, so a name means one thing in all of them. To give the same
results compiled or not, the code keeps to three rules:

- An `Int` never needs more than 63 bits, and nothing negative is divided or used as an index.
- A `cython.cfunc` runs without the GIL, has only `Int`s for variables, and cannot raise. What may
  fail goes through the `Meter`.
- Whatever grows lives in a `Table`, whose columns are named by constants.
"""
