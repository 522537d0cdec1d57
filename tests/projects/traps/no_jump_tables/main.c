void send_command(int command);

int main(void) {
  send_command(3);
  return 0;
}
