#pragma once

#include "engine/engines/device.h"
#include "ui/session/jobs.h"

#include <QObject>

#include <mutex>

class QSettings;

namespace weedscope::ui {

class SimulatedBoard;

struct Board {
    /// An engine's id.
    std::string address;
    EngineOptions files = {};
    /// As its last connection test named it.
    std::string device = {};
    /// Whether it is one of those that share a run.
    bool shares = false;
    /// The simulated board, and one from the command line, are not.
    bool remembered = true;

    [[nodiscard]] QString title() const;
};

/// The servers that the window offers as engines.
class Boards : public QObject {
    Q_OBJECT

public:
    Boards();
    ~Boards() override;

    /// Reads the remembered ones, and writes every later change. Tokens stay in their own files.
    void keepIn(QSettings& settings);

    [[nodiscard]] std::vector<Board> all() const;
    /// Each board, and then those that share a run as one engine.
    [[nodiscard]] std::vector<EngineListing> engines() const;
    /// In place of any with its address.
    void put(const Board& board);
    void remove(const std::string& address);
    /// For this start of the program only. With no files, those of remembered boards are used.
    void borrow(const std::string& id, const EngineOptions& files);

    /// Starts weedscope-board on loopback, unless it runs already. It ends with this, or when it is removed.
    void startSimulated();
    void setSimulatedEngine(const QString& engine) { m_simulatedEngine = engine; }

    /// The same jobs, whose servers get their own token and certificate, and are not waited for after a stop.
    [[nodiscard]] Jobs around(Jobs jobs);

Q_SIGNALS:
    void changed();
    /// The user has just set this engine up, and will want to use it.
    void offered(const QString& id);
    void noted(const QString& status);
    void failed(const QString& reason);

private:
    void replace(std::vector<Board> boards);
    [[nodiscard]] EngineOptions filesFor(const std::string& address) const;

    /// Jobs read the boards on their own threads.
    mutable std::mutex m_mutex;
    std::vector<Board> m_boards;
    Board m_borrowed;
    QSettings* m_settings = nullptr;
    QString m_simulatedEngine = "fpga-sim";
    std::unique_ptr<SimulatedBoard> m_simulated;
};

} // namespace weedscope::ui
