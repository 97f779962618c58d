"""Run tests on a submission: `Code` goes in, and a `Result` comes out.

The modules here hold the tests and are trusted. Those in `worker` run beside the submission, in
another process, and nothing that they send is believed without a check.
"""
