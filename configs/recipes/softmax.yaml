# The training recipe of lecf-plus, for bpr and lightgcn. Add model.walk_share=1 on sparse data.
model:
  cosine: true
  loss: softmax
  temperature: 0.2
  negative_power: 0.75
  user_balance: 0.5
  l2: 0.0
  lr: 0.02
  lr_decay: 0.93
  batch_size: 4096
