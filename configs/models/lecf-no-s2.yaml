# No transformation in Eq. 14.
model:
  transform: none
