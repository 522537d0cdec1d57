// Start-up code, the tick and the Ethernet driver.
#include "board.h"

#include "lwip/etharp.h"
#include "lwip/sys.h"
#include "netif/ethernet.h"

extern uint32_t data_load[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];
int main(void);

static volatile uint32_t milliseconds;

u32_t sys_now(void) {
  return milliseconds;
}

static void tick(void) {
  ++milliseconds;
}

static void fault(void) {
  for (;;) board.reboot = 1;
}

void reset(void) {
  for (uint32_t *to = data_start, *from = data_load; to < data_end;) *to++ = *from++;
  for (uint32_t* to = bss_start; to < bss_end;) *to++ = 0;
  main();
  fault();
}

typedef void (*Handler)(void);
__attribute__((section(".vectors"), used))
const Handler vectors[] = {(Handler)stack_top, reset, [2 ... 14] = fault, tick};

static err_t send_frame(struct netif* interface, struct pbuf* frame) {
  for (u16_t i = 0; i < frame->tot_len; ++i) board.fifo = pbuf_get_at(frame, i);
  board.transmit = frame->tot_len;
  return ERR_OK;
}

static err_t describe(struct netif* interface) {
  for (int i = 0; i < ETH_HWADDR_LEN; ++i) interface->hwaddr[i] = board.address[i];
  interface->hwaddr_len = ETH_HWADDR_LEN;
  interface->mtu = 1500;
  interface->flags = NETIF_FLAG_BROADCAST | NETIF_FLAG_ETHARP | NETIF_FLAG_LINK_UP;
  interface->output = etharp_output;
  interface->linkoutput = send_frame;
  return ERR_OK;
}

void ethernet_start(struct netif* interface) {
  netif_add_noaddr(interface, NULL, describe, ethernet_input);
  netif_set_default(interface);
  netif_set_up(interface);
}

void ethernet_poll(struct netif* interface) {
  const u16_t length = board.received;
  struct pbuf* frame = length ? pbuf_alloc(PBUF_RAW, length, PBUF_POOL) : NULL;
  if (!frame) return;
  for (u16_t i = 0; i < length; ++i) pbuf_put_at(frame, i, board.fifo);
  if (interface->input(frame, interface) != ERR_OK) pbuf_free(frame);
}
