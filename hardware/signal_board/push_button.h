// A debounced button between a pin and ground.
#pragma once

#include <Arduino.h>

// Longer than contacts bounce or a spark on a long lead lasts, shorter than the quickest tap.
const uint8_t SETTLE_MS = 25;

class PushButton {
 public:
  PushButton(uint8_t pin, const char *name) : name(name), pin_(pin) {}

  void begin() { pinMode(pin_, INPUT_PULLUP); }

  // True once for each press.
  bool pressed(uint32_t nowMs) {
    const bool down = digitalRead(pin_) == LOW;
    if (down == held_) agreedMs_ = nowMs;
    if (nowMs - agreedMs_ < SETTLE_MS) return false;
    held_ = down;
    agreedMs_ = nowMs;
    return down;
  }

  const char *const name;

 private:
  const uint8_t pin_;
  bool held_ = true;  // so a button that is stuck at power-on presses nothing
  uint32_t agreedMs_ = 0;
};
