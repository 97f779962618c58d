"""Views of results: Gradescope's JSON, a student's page, the class report and the spreadsheet.

Autograder bundles use `gradescope` and `wording`, which need only the standard library.
"""
