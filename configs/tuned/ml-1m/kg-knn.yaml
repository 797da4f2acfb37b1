# ml-100k's settings. Nothing has been tuned on this data.
model:
  history_exponent: 0.331
  candidate_exponent: 0.595
  popularity: 0.0104
  kg_weight: 0.00114
  kg_popularity_exponent: 0.354
