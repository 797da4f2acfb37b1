# Batch sizes that suit this data's size. Nothing has been tuned on it.
bpr: {batch_size: 16384}
ckan: {batch_size: 65536}
cke: {batch_size: 16384}
hakg: {batch_size: 65536}
hgcf: {batch_size: 262144}
hyper-know: {batch_size: 262144}
kgat: {batch_size: 262144, kg_batch_size: 131072}
kgcn: {batch_size: 16384}
kgin: {batch_size: 262144}
kgnn-ls: {batch_size: 16384}
lecf-plus: {batch_size: 65536}
lecf: {batch_size: 262144}
lightgcn: {batch_size: 262144}
lkgr: {batch_size: 65536}
hicf: {batch_size: 262144}
kgcl: {batch_size: 262144}
kgrec: {batch_size: 262144}
lightkg: {batch_size: 262144}
