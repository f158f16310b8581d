#pragma once

#include <QObject>

#include <filesystem>

class QAction;
class QSettings;

namespace weedscope::ui {

/// By its name.
bool isVideoFile(const std::filesystem::path& path);

/// The four ways to add a feed.
class SourceActions : public QObject {
    Q_OBJECT

public:
    SourceActions(QSettings& settings, QWidget* page);

    [[nodiscard]] const QList<QAction*>& actions() const { return m_actions; }

Q_SIGNALS:
    /// A stream's may hold a password.
    void chosen(const QStringList& addresses);

private:
    void askForCamera();
    void askForStream();
    void askForFiles();
    void askForFolder();

    QSettings& m_settings;
    QWidget* m_page;
    QList<QAction*> m_actions;
};

} // namespace weedscope::ui
