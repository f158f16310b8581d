#pragma once

#include <functional>
#include <string>
#include <vector>

namespace weedscope::test {

/// What the stand-in for libnvidia-ml.so.1 answers. A quantity that is zero or empty is "not supported".
struct FakeNvml {
    struct Card {
        std::string name;
        unsigned bus = 0;
        unsigned milliwatts = 0;
        std::function<unsigned long long()> millijoules = {};
        unsigned clockMhz = 0;
        unsigned celsius = 0;
    };

    std::vector<Card> cards;
    int initStatus = 0;
    /// Starts, less shutdowns.
    int users = 0;
};

FakeNvml& fakeNvml();

} // namespace weedscope::test
