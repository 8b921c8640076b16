"""`--warm`: a small client hands each call to a process that has the judges loaded."""
