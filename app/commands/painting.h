#pragma once

#include <array>
#include <memory>
#include <string>

class QApplication;

namespace weedscope::commands {

/// While it lives, a command can draw plots and reports with no display.
class Painting {
public:
    Painting();
    ~Painting();
    Painting(const Painting&) = delete;
    Painting& operator=(const Painting&) = delete;

private:
    std::array<std::string, 3> m_words = {"weedscope", "-platform", "offscreen"};
    std::array<char*, 4> m_arguments = {m_words[0].data(), m_words[1].data(), m_words[2].data(), nullptr};
    int m_argumentCount = 3;
    std::unique_ptr<QApplication> m_application;
};

} // namespace weedscope::commands
