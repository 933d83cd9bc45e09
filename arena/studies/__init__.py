"""Questions about bots, outside any tournament: compare, tune and exploit."""
