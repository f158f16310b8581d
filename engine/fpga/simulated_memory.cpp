#include "engine/fpga/simulated_memory.h"

#include "engine/core/error.h"

#include <cstring>
#include <utility>

namespace weedscope::fpga {
namespace {

constexpr std::size_t queueDepth = 8;

void checkRules(const SimulatedMemory::Requests& waiting, const SimulatedMemory::Requests& now)
{
    if ((waiting.read && waiting.read != now.read) || (waiting.write && waiting.write != now.write) ||
        (waiting.data && waiting.data != now.data))
        throw Error("the simulated FPGA changed an AXI request before it was taken");
    if (now.read && now.read->first % 4096 + 8 * now.read->beats > 4096)
        throw Error("the simulated FPGA asked for an AXI burst across 4 KiB");
}

} // namespace

std::span<std::uint8_t> SimulatedMemory::bytes(std::size_t offset, std::size_t count)
{
    m_bytes.resize(std::max(m_bytes.size(), offset + count), 0xA5);
    return std::span(m_bytes).subspan(offset, count);
}

std::uint8_t* SimulatedMemory::wordAt(std::uint32_t where)
{
    return where - address < limitBytes ? bytes(where - address, 8).data() : nullptr;
}

bool SimulatedMemory::stalls(int& spell)
{
    if (m_timing.stallPercent == 0)
        return false;
    if (spell > 0)
        --spell;
    else if (static_cast<int>(m_random() % 100) < m_timing.stallPercent)
        spell = m_random() % 128 == 0 ? static_cast<int>(m_random() % 300) : 1;
    return spell > 0;
}

void SimulatedMemory::answerReads(Answers& answers)
{
    if (m_reads.empty() || m_now < std::max(m_reads.front().due, m_freeAt) || stalls(m_spells[0]))
        return;
    Address& rest = m_reads.front().rest;
    const std::uint8_t* word = wordAt(rest.first);
    answers.readValid = true;
    answers.readFailed = word == nullptr;
    if (word != nullptr)
        std::memcpy(&answers.readData, word, 8);
    rest.first += 8;
    answers.readLast = --rest.beats == 0;
    if (answers.readLast) {
        m_reads.pop_front();
        m_freeAt = m_now + 1 + m_timing.gapCycles;
    }
}

void SimulatedMemory::answerWrites(Answers& answers)
{
    if (m_writes.empty() || m_data.empty() || m_now < m_data.front().second || stalls(m_spells[1]))
        return;
    std::uint8_t* word = wordAt(m_writes.front().first);
    answers.writeDone = true;
    answers.writeFailed = word == nullptr;
    if (word != nullptr)
        std::memcpy(word, &m_data.front().first, 8);
    m_writes.pop_front();
    m_data.pop_front();
}

SimulatedMemory::Answers SimulatedMemory::clock(const Requests& requests)
{
    checkRules(m_waiting, requests);
    ++m_now;
    Answers answers{!stalls(m_spells[2]) && m_reads.size() < queueDepth,
                    !stalls(m_spells[3]) && m_writes.size() < queueDepth,
                    !stalls(m_spells[4]) && m_data.size() < queueDepth};
    answerReads(answers);
    answerWrites(answers);
    m_waiting = requests;
    if (requests.read && answers.readReady)
        m_reads.push_back({*std::exchange(m_waiting.read, {}), m_now + m_timing.latencyCycles});
    if (requests.write && answers.writeReady)
        m_writes.push_back(*std::exchange(m_waiting.write, {}));
    if (requests.data && answers.dataReady)
        m_data.emplace_back(*std::exchange(m_waiting.data, {}), m_now + m_timing.latencyCycles);
    return answers;
}

} // namespace weedscope::fpga
