volatile int baud_rate = 9600;
int unused_calibration[16] = {1, 2, 3};

int main(void) {
  return baud_rate != 9600;
}
