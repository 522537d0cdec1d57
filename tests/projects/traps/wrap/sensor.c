int read_sensor(void) {
  return 40;
}
