# ml-100k's settings, with batches eight times as large. No trained model is tuned on it.
# bpr's decaying rate is the best of three informal runs.
bpr: {batch_size: 16384, lr: 0.008, lr_decay: 0.975}
ease: {l2: 400.0}
item-knn: {user_exponent: 0.63, history_exponent: 0.559, candidate_exponent: 0.557, popularity: 0.0118}
kg-knn: {history_exponent: 0.331, candidate_exponent: 0.595, popularity: 0.0104, kg_weight: 0.00114,
  kg_popularity_exponent: 0.354}
lecf-plus: {lr: 0.005, batch_size: 32768, cf_layers: 1, neighbours: 32, cf_layer_zero: true, init_scale: 0.01,
  weight_lr: 0.003}
lecf: {batch_size: 65536}
lightgcn: {batch_size: 32768}
hicf: {batch_size: 32768}
kgcl: {batch_size: 32768}
kgrec: {batch_size: 32768}
lightkg: {batch_size: 32768}
# The winner of its sweep on ml-100k.
kgin: {batch_size: 65536, lr: 0.000702, l2: 1.76e-6, layers: 1, edge_dropout: 0.3}
