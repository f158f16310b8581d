#pragma once

#include "tests/support/program.h"

#include <csignal>

namespace weedscope::test {

/// weedscope-board on loopback. When it is started again, it has the same port.
struct BoardProcess {
    explicit BoardProcess(std::vector<std::string> given = {}) : arguments(std::move(given)) { start(); }
    ~BoardProcess() { kill(); }
    BoardProcess(const BoardProcess&) = delete;
    BoardProcess& operator=(const BoardProcess&) = delete;

    void start()
    {
        std::vector<std::string> all = arguments;
        all.insert(all.end(), {"--listen", address.empty() ? "127.0.0.1:0" : place()});
        test::start(process, all, "weedscope-board");
        while (!process.canReadLine() && process.waitForReadyRead(60000)) {
        }
        address = process.readLine().trimmed().toStdString();
    }

    void kill()
    {
        process.kill();
        process.waitForFinished();
    }

    void signal(int number) const
    {
        if (process.processId() > 0)
            ::kill(static_cast<pid_t>(process.processId()), number);
    }

    [[nodiscard]] std::string place() const { return address.substr(address.rfind('/') + 1); }

    std::vector<std::string> arguments;
    QProcess process;
    std::string address;
};

} // namespace weedscope::test
