#pragma once

#include <array>
#include <cstdio>
#include <string>
#include <sys/mman.h>
#include <tuple>
#include <unistd.h>

namespace weedscope::dnn {

/// Keeps what this thread prints out of standard output, where the results go. Other threads wait to print meanwhile.
class CapturedOutput {
public:
    CapturedOutput()
    {
        ::flockfile(stdout);
        std::ignore = std::fflush(stdout);
        m_real = ::dup(STDOUT_FILENO);
        if (m_real >= 0)
            ::dup2(m_file, STDOUT_FILENO);
    }
    ~CapturedOutput()
    {
        std::ignore = std::fflush(stdout);
        ::dup2(m_real, STDOUT_FILENO);
        ::close(m_real);
        ::close(m_file);
        ::funlockfile(stdout);
    }
    CapturedOutput(const CapturedOutput&) = delete;
    CapturedOutput& operator=(const CapturedOutput&) = delete;

    /// The start of it.
    [[nodiscard]] std::string text() const
    {
        std::ignore = std::fflush(stdout);
        std::array<char, 4096> start{};
        return ::pread(m_file, start.data(), start.size() - 1, 0) > 0 ? start.data() : "";
    }

private:
    int m_file = ::memfd_create("output", MFD_CLOEXEC);
    int m_real;
};

} // namespace weedscope::dnn
