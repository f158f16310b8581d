#pragma once

#include "engine/fpga/simulator.h"

#include <array>
#include <deque>
#include <optional>
#include <random>
#include <vector>

namespace weedscope::fpga {

/// The other end of the accelerator's AXI port.
class SimulatedMemory {
public:
    static constexpr std::uint32_t address = 0x1000'0000;
    /// As much as the boards' overlays reserve.
    static constexpr std::size_t limitBytes = std::size_t{16} << 20;

    struct Address {
        std::uint32_t first = 0;
        int beats = 0;

        bool operator==(const Address&) const = default;
    };

    /// What the accelerator holds valid. It is always ready for answers.
    struct Requests {
        std::optional<Address> read;
        std::optional<Address> write;
        std::optional<std::uint64_t> data;
    };

    struct Answers {
        bool readReady = false;
        bool writeReady = false;
        bool dataReady = false;
        bool readValid = false;
        bool readLast = false;
        bool readFailed = false;
        std::uint64_t readData = 0;
        bool writeDone = false;
        bool writeFailed = false;
    };

    explicit SimulatedMemory(const MemoryTiming& timing) : m_timing(timing), m_random(timing.seed) {}

    /// Its wires up to the next rising edge. Throws Error if the accelerator breaks AXI's rules.
    Answers clock(const Requests& requests);
    /// It grows to hold them.
    std::span<std::uint8_t> bytes(std::size_t offset, std::size_t count);

private:
    struct Burst {
        Address rest;
        std::int64_t due = 0;
    };

    bool stalls(int& spell);
    void answerReads(Answers& answers);
    void answerWrites(Answers& answers);
    /// Null outside the memory.
    std::uint8_t* wordAt(std::uint32_t where);

    MemoryTiming m_timing;
    std::minstd_rand m_random;
    std::array<int, 5> m_spells{};
    std::vector<std::uint8_t> m_bytes;
    std::int64_t m_now = 0;
    std::int64_t m_freeAt = 0;
    Requests m_waiting;
    std::deque<Burst> m_reads;
    std::deque<Address> m_writes;
    /// Each with when it reaches the memory.
    std::deque<std::pair<std::uint64_t, std::int64_t>> m_data;
};

} // namespace weedscope::fpga
