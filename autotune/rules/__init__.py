"""The language of formulas and rules: text is compiled to a Program, which one kernel runs."""
