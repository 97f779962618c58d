"""What the student's commands need: their file, their progress, and warnings about their code."""
