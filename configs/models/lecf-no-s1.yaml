# No distance in Eq. 13.
model:
  message: none
