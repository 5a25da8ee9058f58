"""How `check_function` tries a student's own cophenetic correlation."""

from stepper.homework.functions import Trial, distance_matrix

TRIAL = Trial(offered=lambda found: {"merges": found.tree.to_linkage()}, argument=distance_matrix)
