# Builds the firmware without the Arduino IDE: apt install make gcc-avr avr-libc arduino-core-avr
#   make                            build/signal_board.elf and .hex
#   make flash PORT=/dev/ttyACM0    needs avrdude; add UPLOAD_BAUD=57600 for a Nano with the old bootloader

ARDUINO ?= /usr/share/arduino/hardware/arduino/avr
BUILD ?= build
PORT ?= /dev/ttyACM0
UPLOAD_BAUD ?= 115200

MCU := atmega328p
CORE := $(ARDUINO)/cores/arduino
CORE_PARTS := main HardwareSerial HardwareSerial0 Print abi hooks wiring wiring_digital
# Debian's avr-libc lacks DECIMAL_DIG, which the core uses.
FLAGS := -mmcu=$(MCU) -Os -ffunction-sections -fdata-sections -DF_CPU=16000000L -DARDUINO=10819 \
	-DDECIMAL_DIG=__DECIMAL_DIG__ -I$(CORE) -I$(ARDUINO)/variants/standard
CXX_FLAGS := $(FLAGS) -std=gnu++11 -fno-exceptions -fno-threadsafe-statics

.PHONY: all flash clean
.DELETE_ON_ERROR:

all: $(BUILD)/signal_board.hex

$(BUILD)/signal_board.hex: $(BUILD)/signal_board.elf
	avr-objcopy -O ihex -R .eeprom $< $@

$(BUILD)/signal_board.elf: $(BUILD)/signal_board.o $(CORE_PARTS:%=$(BUILD)/%.o)
	avr-gcc -mmcu=$(MCU) -Wl,--gc-sections $^ -o $@
	avr-size $@

$(BUILD)/signal_board.o: signal_board/signal_board.ino $(wildcard signal_board/*.h) | $(BUILD)
	avr-g++ $(CXX_FLAGS) -Wall -Wextra -Werror -x c++ -c $< -o $@

$(BUILD)/%.o: $(CORE)/%.cpp | $(BUILD)
	avr-g++ $(CXX_FLAGS) -c $< -o $@

$(BUILD)/%.o: $(CORE)/%.c | $(BUILD)
	avr-gcc $(FLAGS) -std=gnu11 -c $< -o $@

$(BUILD): | $(CORE)
	mkdir -p $@

$(CORE):
	$(error No Arduino core in $(ARDUINO): install arduino-core-avr, or set ARDUINO)

flash: $(BUILD)/signal_board.hex
	avrdude -p $(MCU) -c arduino -P $(PORT) -b $(UPLOAD_BAUD) -D -U flash:w:$<:i

clean:
	rm -f $(BUILD)/*.o $(BUILD)/signal_board.elf $(BUILD)/signal_board.hex
