# Batch sizes that suit this data's size. Nothing has been tuned on it.
bpr: {batch_size: 16384}
ckan: {batch_size: 32768}
cke: {batch_size: 16384}
hakg: {batch_size: 32768}
hgcf: {batch_size: 65536}
hyper-know: {batch_size: 65536}
kgat: {batch_size: 65536, kg_batch_size: 131072}
kgcn: {batch_size: 16384}
kgin: {batch_size: 65536}
kgnn-ls: {batch_size: 16384}
lecf-plus: {batch_size: 32768}
lecf: {batch_size: 65536}
lightgcn: {batch_size: 65536}
lkgr: {batch_size: 32768}
hicf: {batch_size: 65536}
kgcl: {batch_size: 65536}
kgrec: {batch_size: 65536}
lightkg: {batch_size: 65536}
