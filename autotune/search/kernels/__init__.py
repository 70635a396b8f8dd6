"""The compiled search. It only steers: the analyzer gives every figure that is reported."""
