#pragma once

#include <QProcess>
#include <QTemporaryFile>

#include <filesystem>

namespace weedscope::ui {

/// weedscope-board on loopback, as a child that never outlives this.
class SimulatedBoard : public QObject {
    Q_OBJECT

public:
    SimulatedBoard();
    ~SimulatedBoard() override { stop(); }

    void start(const QString& engine);
    void stop();

    /// Empty unless it is serving.
    [[nodiscard]] QString address() const { return m_address; }
    [[nodiscard]] std::filesystem::path tokenFile() const;

Q_SIGNALS:
    void started(const QString& address);
    /// Other than by stop().
    void ended(const QString& address, const QString& reason);

private:
    void reportEnd();

    /// With a token it takes any model that the user chooses, and serves no other user of this machine.
    QTemporaryFile m_token;
    QProcess m_process;
    QString m_address;
};

} // namespace weedscope::ui
