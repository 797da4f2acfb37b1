model:
  user_exponent: 0.5
  history_exponent: 0.5
  candidate_exponent: 0.0
  popularity: 1.0
