#pragma once

#include "engine/core/descriptor.h"
#include "engine/remote/address.h"

#include <chrono>
#include <filesystem>
#include <optional>
#include <stop_token>

namespace weedscope::position {

/// Lines from a socket, a serial port, a FIFO or a file. Throws Error, and Cancelled soon after a stop.
class LineReader {
public:
    static LineReader connect(const remote::HostAndPort& place, std::string_view greeting, const std::stop_token& stop);
    /// `baud` is used if it is a serial port.
    static LineReader open(const std::filesystem::path& file, int baud, const std::stop_token& stop);
    /// Throws Error if a serial port cannot be set to it.
    static void checkBaud(int baud);

    /// Nothing at the end. Throws if the deadline passes.
    std::optional<std::string> next(std::chrono::steady_clock::time_point deadline);

private:
    LineReader(Descriptor input, std::stop_token stop) : m_input(std::move(input)), m_stop(std::move(stop)) {}

    /// False if the deadline passed.
    [[nodiscard]] bool await(short event, std::chrono::steady_clock::time_point deadline) const;

    Descriptor m_input;
    std::stop_token m_stop;
    std::string m_unread;
};

} // namespace weedscope::position
