# ml-100k's settings. Nothing has been tuned on this data.
model:
  user_exponent: 0.63
  history_exponent: 0.559
  candidate_exponent: 0.557
  popularity: 0.0118
