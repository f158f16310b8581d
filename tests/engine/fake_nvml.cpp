#include "tests/engine/fake_nvml.h"

#include <cstdio>
#include <cstring>

using weedscope::test::fakeNvml;
using Card = weedscope::test::FakeNvml::Card;

weedscope::test::FakeNvml& weedscope::test::fakeNvml()
{
    static FakeNvml state;
    return state;
}

namespace {

constexpr int invalidArgument = 2;
constexpr int notSupported = 3;

template <typename Value> int answer(Value value, Value* result)
{
    *result = value;
    return value == 0 ? notSupported : 0;
}

} // namespace

extern "C" {

int nvmlInit_v2() // NOLINT(readability-identifier-naming)
{
    fakeNvml().users += fakeNvml().initStatus == 0 ? 1 : 0;
    return fakeNvml().initStatus;
}

int nvmlShutdown()
{
    --fakeNvml().users;
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned* count) // NOLINT(readability-identifier-naming)
{
    *count = fakeNvml().cards.size();
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, Card** card) // NOLINT(readability-identifier-naming)
{
    *card = &fakeNvml().cards.at(index);
    return 0;
}

int nvmlDeviceGetName(Card* card, char* name, unsigned size)
{
    std::snprintf(name, size, "%s", card->name.c_str());
    return 0;
}

// nvmlPciInfo_t has 68 bytes, with the bus at 20.
int nvmlDeviceGetPciInfo_v3(Card* card, char* info) // NOLINT(readability-identifier-naming)
{
    std::memset(info, 0, 68);
    std::memcpy(info + 20, &card->bus, sizeof card->bus);
    return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(Card* card, unsigned long long* millijoules)
{
    return answer(card->millijoules ? card->millijoules() : 0, millijoules);
}

int nvmlDeviceGetPowerUsage(Card* card, unsigned* milliwatts)
{
    return answer(card->milliwatts, milliwatts);
}

int nvmlDeviceGetClockInfo(Card* card, int clock, unsigned* mhz)
{
    return clock == 0 ? answer(card->clockMhz, mhz) : invalidArgument;
}

int nvmlDeviceGetTemperature(Card* card, int sensor, unsigned* celsius)
{
    return sensor == 0 ? answer(card->celsius, celsius) : invalidArgument;
}
}
