model:
  name: ease
  l2: 200.0
  kg_weight: 0.0
  dropout: 0.0
  relaxation: 0.0
  memory_gb: 8.0
data:
  name: demo
  columns: {}
  encoding: null
  date_format: null
  tails: auto
  rules: 2
  split: auto
  split_seed: 0
  valid_ratio: 0.2
  test_ratio: 0.2
  valid_from: null
  test_from: null
  train_on: train
  drop_train: 0.0
  min_rating: null
  linked_only: null
  user_core: 0
  item_core: 0
  entity_core: 0
  hops: null
  kg: intact
  drop_triples: 0.0
  false_triples: 0.0
  users: 30
  items: 40
  interactions: null
  entities: null
  relations: 6
  triples: null
eval:
  ks:
  - 10
  - 20
  metrics:
  - recall
  - ndcg
  select: recall@20
  memory_mb: 32.0
trainer:
  accelerator: cpu
  devices: 1
  max_epochs: 1000
seed: 0
patience: null
threads: 1
label: ''
pooled: false
tuning_trials: 0
tuned_model: ''
tuned_on: ''
