int __real_read_sensor(void);

int __wrap_read_sensor(void) {
  return __real_read_sensor() + 2;
}
