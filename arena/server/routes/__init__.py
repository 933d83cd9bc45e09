"""The routes, by whom they are for. tests/server/test_access.py has the rule for each."""
