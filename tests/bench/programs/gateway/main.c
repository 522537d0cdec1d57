// Publishes encrypted readings by MQTT, and takes signed updates the same way.
#include <string.h>

#include "board.h"
#include "crypto.h"
#include "lwip/apps/mqtt.h"
#include "lwip/apps/sntp.h"
#include "lwip/dhcp.h"
#include "lwip/dns.h"
#include "lwip/init.h"
#include "lwip/timeouts.h"
#include "revision.h"

static mqtt_client_t* client;
static bool is_signature;

static void on_topic(void* unused, const char* topic, u32_t size) {
  is_signature = strcmp(topic, "update/signature") == 0;
  if (!is_signature) update_begin();
}

static void on_data(void* unused, const u8_t* bytes, u16_t size, u8_t flags) {
  if (!is_signature) {
    update_add(bytes, size);
  } else if (update_is_signed(bytes, size)) {
    board.reboot = 1;
  }
}

static void on_connection(mqtt_client_t* connected, void* unused, mqtt_connection_status_t status) {
  if (status != MQTT_CONNECT_ACCEPTED) return;
  mqtt_set_inpub_callback(connected, on_topic, on_data, NULL);
  mqtt_subscribe(connected, "update/#", 1, NULL, NULL);
}

static void on_broker_found(const char* name, const ip_addr_t* address, void* unused) {
  static const struct mqtt_connect_client_info_t identity = {.client_id = "sensor",
                                                             .keep_alive = 60};
  if (address) mqtt_client_connect(client, address, MQTT_PORT, on_connection, NULL, &identity);
}

static void report(void* unused) {
  ip_addr_t address;
  if (mqtt_client_is_connected(client)) {
    const uint32_t reading[] = {REVISION, board.clock, board.sensor};
    uint8_t text[96];
    const size_t length = seal(reading, sizeof reading, text, sizeof text);
    if (length) mqtt_publish(client, "readings", text, length, 1, 0, NULL, NULL);
  } else if (dns_gethostbyname("broker.invalid", &address, on_broker_found, NULL) == ERR_OK) {
    on_broker_found(NULL, &address, NULL);
  }
  sys_timeout(10000, report, NULL);
}

int main(void) {
  static struct netif interface;
  crypto_start();
  lwip_init();
  ethernet_start(&interface);
  dhcp_start(&interface);
  sntp_setservername(0, "time.invalid");
  sntp_init();
  client = mqtt_client_new();
  if (!client) return 1;
  report(NULL);
  for (;;) {
    ethernet_poll(&interface);
    sys_check_timeouts();
  }
}
