// An ATmega328P in simavr, with its pins numbered as on an Arduino. chip.py drives it through ctypes.
#include <stdlib.h>

#include <avr_extint.h>
#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

enum { HZ = 16000000, PINS = 14, DDRB = 0x24, PORTB = 0x25, DDRD = 0x2A };

typedef void (*OnPin)(int pin, int level, double at_ms);
typedef void (*OnByte)(int byte);

typedef struct Chip Chip;
typedef struct {
  Chip *chip;
  int number, level;
} Pin;

struct Chip {
  avr_t *avr;
  OnPin on_pin;
  OnByte on_byte;
  Pin pins[PINS];
  int uart_full, grounded;
};

static avr_irq_t *uart(Chip *chip, int line) { return avr_io_getirq(chip->avr, AVR_IOCTL_UART_GETIRQ('0'), line); }

static avr_irq_t *pin_irq(Chip *chip, int pin) {
  return avr_io_getirq(chip->avr, AVR_IOCTL_IOPORT_GETIRQ(pin < 8 ? 'D' : 'B'), pin % 8);
}

double chip_now_ms(Chip *chip) { return chip->avr->cycle * 1000.0 / HZ; }

// Only a pin that is set as an output can light a lamp.
static void pin_changed(avr_irq_t *irq, uint32_t value, void *param) {
  Pin *pin = param;
  const int driven = pin->chip->avr->data[pin->number < 8 ? DDRD : DDRB] >> pin->number % 8;
  const int level = value & driven & 1;
  if (level != pin->level) pin->chip->on_pin(pin->number, pin->level = level, chip_now_ms(pin->chip));
}

static void byte_sent(avr_irq_t *irq, uint32_t value, void *chip) { ((Chip *)chip)->on_byte(value); }
static void uart_has_room(avr_irq_t *irq, uint32_t value, void *chip) { ((Chip *)chip)->uart_full = 0; }
static void uart_is_full(avr_irq_t *irq, uint32_t value, void *chip) { ((Chip *)chip)->uart_full = value; }
static void skip_sleep(avr_t *avr, avr_cycle_count_t cycles) {}
static void skip_log(avr_t *avr, const int level, const char *format, va_list arguments) {}

Chip *chip_new(const char *elf, OnPin on_pin, OnByte on_byte) {
  elf_firmware_t firmware = {.frequency = HZ};
  avr_global_logger_set(skip_log);
  if (elf_read_firmware(elf, &firmware) != 0) return NULL;
  Chip *chip = calloc(1, sizeof(Chip));
  *chip = (Chip){.avr = avr_make_mcu_by_name("atmega328p"), .on_pin = on_pin, .on_byte = on_byte};
  avr_init(chip->avr);
  avr_load_firmware(chip->avr, &firmware);
  chip->avr->frequency = HZ;
  chip->avr->sleep = skip_sleep;
  // Otherwise simavr polls D2 and D3 on every cycle while they are low, for interrupts that are not in use.
  for (int line = 0; line < 2; line++) avr_extint_set_strict_lvl_trig(chip->avr, line, 0);
  uint32_t no_console = 0;
  avr_ioctl(chip->avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_console);
  avr_irq_register_notify(uart(chip, UART_IRQ_OUTPUT), byte_sent, chip);
  avr_irq_register_notify(uart(chip, UART_IRQ_OUT_XON), uart_has_room, chip);
  avr_irq_register_notify(uart(chip, UART_IRQ_OUT_XOFF), uart_is_full, chip);
  for (int number = 2; number < PINS; number++) {
    chip->pins[number] = (Pin){chip, number, 0};
    avr_irq_register_notify(pin_irq(chip, number), pin_changed, &chip->pins[number]);
  }
  return chip;
}

// Runs until `until_ms` and returns how many of the bytes the UART has taken, or -1 if the firmware crashed.
int chip_run(Chip *chip, double until_ms, const uint8_t *bytes, int count) {
  const avr_cycle_count_t last_cycle = until_ms * HZ / 1000;
  int taken = 0;
  while (chip->avr->cycle < last_cycle) {
    while (taken < count && !chip->uart_full) avr_raise_irq(uart(chip, UART_IRQ_INPUT), bytes[taken++]);
    const int state = avr_run(chip->avr);
    if (state == cpu_Done || state == cpu_Crashed) return -1;
  }
  return taken;
}

// A button on D8 to D13. Once released, the pin rises only if the firmware pulls it up.
void chip_ground(Chip *chip, int pin, int closed) {
  const int bit = 1 << (pin - 8);
  chip->grounded = closed ? chip->grounded | bit : chip->grounded & ~bit;
  avr_ioport_external_t held = {.name = 'B', .mask = chip->grounded, .value = 0};
  avr_ioctl(chip->avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('B'), &held);
  avr_raise_irq(pin_irq(chip, pin), !closed && (chip->avr->data[PORTB] & bit));
}

uint8_t *chip_memory(Chip *chip) { return chip->avr->data; }

void chip_free(Chip *chip) {
  avr_terminate(chip->avr);
  free(chip);
}
