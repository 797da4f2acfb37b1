about:
  target: baselines.chebycf:ChebyCF
  group: reference
  summary: A Chebyshev filter on the user-item graph
  uses_kg: false
  revision: 1
  trained: false
  exact: true
  published: {flatness: 15.0, rank: 256, low_pass: 0.1, degree_exponent: 0.2}
