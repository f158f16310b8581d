#include "ui/session/simulated_board.h"

#include "engine/core/files.h"
#include "ui/session/paths.h"

#include <QUuid>
#include <sys/prctl.h>

#include <csignal>

namespace weedscope::ui {

SimulatedBoard::SimulatedBoard()
{
    // Also if the window crashes or is killed.
    m_process.setChildProcessModifier([] { ::prctl(PR_SET_PDEATHSIG, SIGTERM); });
    connect(&m_process, &QProcess::readyReadStandardOutput, this, [this] {
        if (m_address.isEmpty() && m_process.canReadLine()) {
            m_address = QString::fromUtf8(m_process.readLine()).trimmed();
            m_process.readAllStandardError();
            Q_EMIT started(m_address);
        }
    });
    connect(&m_process, &QProcess::finished, this, &SimulatedBoard::reportEnd);
    connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            Q_EMIT ended({}, tr("%1 cannot be started").arg(m_process.program()));
    });
}

std::filesystem::path SimulatedBoard::tokenFile() const
{
    return toPath(m_token.fileName());
}

void SimulatedBoard::start(const QString& engine)
{
    if (m_process.state() != QProcess::NotRunning)
        return;
    const QByteArray token = QUuid::createUuid().toByteArray(QUuid::Id128);
    if (!m_token.isOpen() && (!m_token.open() || m_token.write(token) < 0 || !m_token.flush())) {
        Q_EMIT ended({}, tr("its token cannot be written: %1").arg(m_token.errorString()));
        return;
    }
    m_process.start(toText(programFolder() / "weedscope-board"),
                    {"--engine", engine, "--listen", "127.0.0.1:0", "--token-file", m_token.fileName()});
}

void SimulatedBoard::stop()
{
    // It holds nothing that could be lost.
    const QSignalBlocker quiet(m_process);
    m_process.kill();
    m_process.waitForFinished();
    m_address.clear();
}

void SimulatedBoard::reportEnd()
{
    const QString said = QString::fromUtf8(m_process.readAllStandardError()).trimmed().section("weedscope: ", -1);
    Q_EMIT ended(std::exchange(m_address, {}), said.isEmpty() ? tr("it was stopped from outside") : said);
}

} // namespace weedscope::ui
