#pragma once

#include "ui/session/workspace.h"

#include <QMainWindow>

class QSettings;
class QStackedWidget;
class QTabWidget;

namespace weedscope::ui {

class FileActions;
class LivePage;
class MapPage;
class ModelList;
class Notices;
class RunChooser;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// The settings keep the layout, the theme, the choices and the recent projects.
    MainWindow(Workspace& workspace, QSettings& settings);

    [[nodiscard]] RunChooser& chooser() const { return *m_chooser; }

    /// As if they were dropped on it.
    void open(const Paths& paths);
    void reopenLastProject();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    QWidget* makeSurveyPages(QMenu& editMenu, QMenu& viewMenu, QMenu& reviewMenu);
    void turnTo(int tab);
    /// A project that has only bench results opens on them.
    void showFirstPage();
    void addUndo(QMenu& menu);
    void addRunActions(QMenu& menu);
    void addThemes(QMenu& menu);
    void addToolbar();
    void classifyAgain();
    void showAbout();
    void askToExport(const QString& kind);
    void showState();

    Workspace& m_workspace;
    QSettings& m_settings;
    ModelList* m_models;
    RunChooser* m_chooser;
    QStackedWidget* m_pages;
    QTabWidget* m_tabs;
    bool m_hadRuns = false;
    Notices* m_notices;
    FileActions* m_files = nullptr;
    MapPage* m_map = nullptr;
    LivePage* m_live = nullptr;
    QAction* m_classify = nullptr;
    QAction* m_continue = nullptr;
    QAction* m_cancel = nullptr;
    QAction* m_species = nullptr;
};

} // namespace weedscope::ui
