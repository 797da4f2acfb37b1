"""The baselines, one model to a file. Import them as `lecf_bench.baselines`."""
