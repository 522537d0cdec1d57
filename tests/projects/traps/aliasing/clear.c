void clear(float* value) {
  *value = 0;
}
