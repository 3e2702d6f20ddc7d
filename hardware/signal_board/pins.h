// The wiring, the same on an Uno and a Nano. wiring.svg is tested against this file.
// D0 and D1 carry the serial line and the bootloader flashes D13, so those stay free.
#pragma once

#include <stdint.h>

// Each through a resistor and an LED to ground.
const uint8_t PIN_P1 = 2;
const uint8_t PIN_P2 = 3;
const uint8_t PIN_FOUL = 4;
const uint8_t PIN_REVIEW = 5;
const uint8_t PIN_EXTRA = 6;
const uint8_t PIN_READY = 7;
const uint8_t PIN_BLIND = 8;

// Through a resistor and a passive piezo to ground.
const uint8_t PIN_BUZZER = 9;

// Each through a push button to ground; the chip pulls them up.
const uint8_t PIN_CONFIRM = 10;
const uint8_t PIN_OVERRULE = 11;
