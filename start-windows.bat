@echo off
rem Double-click this on Windows to start essaygrader. It is kept in ASCII, which every code page reads alike.
pushd "%~dp0"
if not exist run.py (
  echo Extract the whole ZIP file first, then start this from the extracted folder.
  goto failed
)
rem 3.14 comes late, because some methods for research cannot be installed on it.
for %%P in ("py -3.13" "py -3.12" "py -3.11" "py -3.14" "py" "python") do (
  %%~P -c "pass" >nul 2>&1 && set "FOUND_PYTHON=%%~P" && goto found
)
echo Install Python 3.13 from https://www.python.org/downloads/ and start again.
goto failed

:found
%FOUND_PYTHON% run.py %* && exit /b 0

:failed
rem The window stays open, so that the reason can be read.
pause
exit /b 1
