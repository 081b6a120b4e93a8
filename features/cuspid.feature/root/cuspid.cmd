@echo off
rem Starts Cuspid on Windows. CUSPID_JAVA_OPTS adds options for Java, such as -Xmx16g.
setlocal DisableDelayedExpansion

if not exist "%~dp0cuspid.jar" (
  echo Extract the whole archive first, then start cuspid.cmd in the new folder. 1>&2
  set status=2
  goto done
)

set "java=java.exe"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"
if exist "%~dp0runtime\bin\java.exe" set "java=%~dp0runtime\bin\java.exe"

"%java%" -XshowSettings:properties -version 2>&1 | findstr /r /c:"java.specification.version = 2[5-9]" /c:"java.specification.version = [3-9][0-9]" >nul
if errorlevel 1 (
  echo cuspid: Java 25 is needed. Install it, and set JAVA_HOME. 1>&2
  set status=2
  goto done
)

rem The console shows UTF-8 while Cuspid runs. Without "<nul", chcp would consume redirected input.
set codepage=
for /f "tokens=2 delims=:." %%c in ('chcp ^<nul') do set codepage=%%c
chcp 65001 <nul >nul

"%java%" "@%~dp0java.options" -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8 %CUSPID_JAVA_OPTS% -jar "%~dp0cuspid.jar" %*
set status=%errorlevel%
if defined codepage chcp %codepage% <nul >nul

:done
rem After a double click, the console would close before the message was read.
if not "%status%"=="0" if "%~1"=="" pause
exit /b %status%
