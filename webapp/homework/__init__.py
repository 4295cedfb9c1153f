"""Homework: exercises, a table for each student, attempts, marking and printing."""
