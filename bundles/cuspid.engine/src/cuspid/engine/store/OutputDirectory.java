package cuspid.engine.store;

import static java.util.stream.Collectors.toSet;

import cuspid.api.Context.Content;
import cuspid.data.CuspidException;
import cuspid.data.Sha256;
import cuspid.io.InputFiles;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A run's output directory, locked against other runs. It never overwrites or deletes a user's
 * file.
 */
public final class OutputDirectory implements AutoCloseable {
  /** The subdirectory with the lock, the output manifest and the cache. */
  public static final String INTERNAL_DIRECTORY = InputFiles.OUTPUT_MARKER;

  private final Path root;
  private final Path temporaryDirectory;
  private final Closeable lock;
  private final OutputManifest manifest;
  private final Map<String, String> ownersByPath = new HashMap<>();
  private final AtomicLong temporaryFileCount = new AtomicLong();
  private final StaleFileArchive archive;
  private final Path realRoot;
  private final boolean sharedWithJobs;
  private Set<Path> inputPaths = Set.of();
  private volatile PathRedactor redactor = PathRedactor.NONE;

  /**
   * The writer of a set of files. Within a run, each path has one owner.
   *
   * @param name stable across runs, such as a node and a case
   * @param key the invocation's cache key
   * @param pathPrefix the subdirectory of its files: empty, or ending with a slash
   * @param nodeType the id of the node's type
   * @param experimentId equal for experiments with the same node types
   */
  public record FileOwner(
      String name, String key, String pathPrefix, String nodeType, String experimentId) {
    private String computeInvocationHash() {
      return ContentHashes.of(List.of(key, pathPrefix));
    }

    private OutputManifest.ManifestEntry createEntry(String path, String hash) {
      return new OutputManifest.ManifestEntry(
          pathPrefix + path, hash, name, computeInvocationHash(), nodeType, experimentId);
    }
  }

  private OutputDirectory(Path root, Closeable lock, String jobId) throws IOException {
    this.root = root;
    this.lock = lock;
    temporaryDirectory = resolveInternal("drafts").resolve(jobId);
    DirectoryOperations.deleteRecursively(temporaryDirectory);
    Files.createDirectories(temporaryDirectory);
    // Each job has its own manifest, because concurrent appends can be lost on a network file
    // system.
    Path mainManifest = resolveInternal("ledger");
    List<Path> jobManifests = DirectoryOperations.listEntries(resolveInternal("ledgers"));
    if (jobId.isEmpty()) {
      for (Path jobManifest : jobManifests) {
        OutputManifest.mergeFiles(jobManifest, mainManifest);
      }
      manifest = new OutputManifest(List.of(mainManifest), mainManifest);
    } else {
      List<Path> allManifests =
          Stream.concat(Stream.of(mainManifest), jobManifests.stream()).toList();
      manifest =
          new OutputManifest(
              allManifests, Files.createDirectories(resolveInternal("ledgers")).resolve(jobId));
    }
    archive = new StaleFileArchive(root, manifest);
    sharedWithJobs = !jobId.isEmpty();
    realRoot = root.toRealPath();
  }

  public static OutputDirectory open(Path root) throws IOException {
    return open(root, _ -> false);
  }

  /** Also opens a directory that is leased to jobs, if {@code haveJobsEnded} accepts their name. */
  public static OutputDirectory open(Path root, Predicate<String> haveJobsEnded)
      throws IOException {
    OutputDirectoryLock lock = OutputDirectoryLock.acquireLock(root, haveJobsEnded);
    try {
      // The cache contains patient anatomy, which must not be committed to a repository.
      Path gitignore = root.resolve(INTERNAL_DIRECTORY).resolve(".gitignore");
      if (gitignore.toFile().length() == 0) {
        Files.writeString(gitignore, "*\n");
      }
      return new OutputDirectory(root, lock, "");
    } catch (IOException e) {
      lock.close();
      throw new StorageException(root, e);
    }
  }

  /**
   * Opens the directory for one of the jobs that lease it. Job ids must sort in execution order.
   */
  public static OutputDirectory openForJob(Path root, String leaseHolder, String jobId)
      throws IOException {
    if (!OutputDirectoryLock.findLeaseHolder(root).equals(Optional.of(leaseHolder))) {
      throw new CuspidException(root + " is no longer leased to the jobs " + leaseHolder);
    }
    return new OutputDirectory(root, () -> {}, jobId);
  }

  public boolean hasCache() {
    return Files.exists(resolveInternal("cache"));
  }

  public Path getRoot() {
    return root;
  }

  /** Resolves {@code name} in {@link #INTERNAL_DIRECTORY}. */
  public Path resolveInternal(String name) {
    return root.resolve(INTERNAL_DIRECTORY).resolve(name);
  }

  /**
   * Declares what the run reads: {@code paths} are never archived, and {@code pathRedactor} filters
   * all text files that are written from now on.
   */
  public synchronized void setInputs(Collection<Path> paths, PathRedactor pathRedactor) {
    inputPaths = paths.stream().flatMap(path -> relativizePath(path).stream()).collect(toSet());
    redactor = pathRedactor;
  }

  /**
   * Returns whether a node of one of {@code nodeTypes} wrote {@code file}, and nobody edited it.
   */
  public synchronized boolean isOutputOf(Path file, Set<String> nodeTypes) {
    var entry =
        relativizePath(file)
            .flatMap(path -> manifest.findEntry(path.toString().replace(File.separatorChar, '/')))
            .filter(found -> nodeTypes.contains(found.nodeType()));
    try {
      return entry.isPresent() && isUnmodified(entry.get());
    } catch (IOException _) {
      return false;
    }
  }

  /**
   * Archives the files of other cases and experiments. Trained models and files that the user
   * modified stay, as do all files of an experiment whose results this run reads.
   *
   * @param currentOwners the names of this run's file owners
   * @param isStaleOwner selects among the other names
   * @return the number of archived files
   */
  public synchronized int archiveStaleFiles(
      Set<String> currentOwners, Predicate<String> isStaleOwner) throws IOException {
    List<OutputManifest.ManifestEntry> entries =
        manifest.getEntries().stream()
            .filter(entry -> !currentOwners.contains(entry.owner()))
            .toList();
    Set<String> inputExperiments =
        entries.stream()
            .filter(entry -> isInput(entry) && Files.exists(root.resolve(entry.path())))
            .map(OutputManifest.ManifestEntry::experimentId)
            .collect(toSet());
    int fileCount = 0;
    for (OutputManifest.ManifestEntry entry : entries) {
      if (isStaleOwner.test(entry.owner())
          && !inputExperiments.contains(entry.experimentId())
          && !archive.isModelFile(entry)
          && isUnmodified(entry)) {
        archive.archiveFile(entry);
        archive.deleteEmptyDirectories(entry);
        fileCount++;
      }
    }
    return fileCount;
  }

  /** Writes a file in {@link #INTERNAL_DIRECTORY} atomically, and without redaction. */
  public void writeInternalFile(String name, Content content) throws IOException {
    AtomicFileOutputStream stream = openAtomicStream();
    try {
      try (var out = new BufferedOutputStream(stream, 1 << 16)) {
        content.writeTo(out);
      }
      stream.commitTo(resolveInternal(name));
    } finally {
      stream.discard();
    }
  }

  AtomicFileOutputStream openAtomicStream() throws StorageException {
    return new AtomicFileOutputStream(
        root, temporaryDirectory.resolve(Long.toString(temporaryFileCount.incrementAndGet())));
  }

  StorageException toStorageException(IOException cause) {
    return cause instanceof StorageException storageException
        ? storageException
        : new StorageException(root, cause);
  }

  /**
   * Writes a file atomically. Input paths are removed from the text files that nodes write.
   *
   * @param notes receives a message if a file that the user modified is backed up
   */
  public Path writeFile(FileOwner owner, String path, Content content, Consumer<String> notes)
      throws IOException {
    Path target = resolveOutputPath(owner.pathPrefix() + path);
    AtomicFileOutputStream stream = openAtomicStream();
    try {
      MessageDigest digest = Sha256.createDigest();
      PathRedactor filter = owner.nodeType().isEmpty() ? PathRedactor.NONE : redactor;
      var out =
          new BufferedOutputStream(
              filter.wrapStream(target, new DigestOutputStream(stream, digest)), 1 << 16);
      content.writeTo(out);
      out.close();
      var entry = owner.createEntry(path, ContentHashes.toHex(digest));
      synchronized (this) {
        claimPath(entry);
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
          backUpModifiedFile(target, entry, notes);
        }
        appendToManifest(entry);
        stream.commitTo(target);
      }
      return target;
    } finally {
      stream.discard();
    }
  }

  /**
   * Returns whether all {@code files} exist unmodified, and claims them for {@code owner}. They are
   * copied if the owner's prefix has changed, as it does when a second node of its type is added.
   */
  public boolean restoreFiles(FileOwner owner, Map<String, String> files) throws IOException {
    for (var file : files.entrySet()) {
      OutputManifest.ManifestEntry entry = owner.createEntry(file.getKey(), file.getValue());
      if (isIntact(entry)) {
        synchronized (this) {
          claimPath(entry);
          appendToManifest(entry);
        }
      } else if (!copyFromPreviousPath(owner, file.getKey(), entry.hash())) {
        return false;
      }
    }
    return true;
  }

  /** Claims the files that another process of this run wrote. */
  public synchronized void claimFiles(FileOwner owner, Map<String, String> files) {
    files.forEach((path, hash) -> claimPath(owner.createEntry(path, hash)));
  }

  /**
   * Ends an invocation. The files that {@code owner} wrote in other invocations are stale, and move
   * to the internal directory {@code outdated} unless the user has modified them.
   *
   * @return the hashes of the invocation's files, including those of its killed attempts
   */
  public synchronized Map<String, String> commitInvocation(FileOwner owner) throws IOException {
    Map<String, String> files = new TreeMap<>();
    for (OutputManifest.ManifestEntry entry : manifest.getEntriesOfOwner(owner.name())) {
      Path file = resolveOutputPath(entry.path());
      if (entry.key().equals(owner.computeInvocationHash())) {
        if (Files.exists(file)) {
          files.put(entry.path().substring(owner.pathPrefix().length()), entry.hash());
        }
      } else if ((entry.nodeType().equals(owner.nodeType()) || !isInput(entry))
          && isUnmodified(entry)) {
        archive.archiveFile(entry);
        // Another job may be about to write into an empty directory.
        if (!sharedWithJobs) {
          archive.deleteEmptyDirectories(entry);
        }
      }
    }
    return files;
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private void appendToManifest(OutputManifest.ManifestEntry entry) throws StorageException {
    try {
      manifest.appendEntry(entry);
    } catch (IOException e) {
      throw toStorageException(e);
    }
  }

  private Optional<Path> relativizePath(Path path) {
    try {
      return Optional.of(path.toRealPath())
          .filter(realPath -> realPath.startsWith(realRoot))
          .map(realRoot::relativize);
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** The empty path stands for the output directory itself. */
  private boolean isInput(OutputManifest.ManifestEntry entry) {
    return inputPaths.contains(Path.of(""))
        || Stream.iterate(Path.of(entry.path()), Objects::nonNull, Path::getParent)
            .anyMatch(inputPaths::contains);
  }

  /** Returns whether the file exists, with content that Cuspid once wrote at its path. */
  private boolean isUnmodified(OutputManifest.ManifestEntry entry) throws IOException {
    return manifest.containsHash(entry.path(), hashIfPresent(resolveOutputPath(entry.path())));
  }

  private boolean isIntact(OutputManifest.ManifestEntry entry) throws IOException {
    return hashIfPresent(resolveOutputPath(entry.path())).equals(entry.hash());
  }

  /** Copies a file from another path at which {@code owner} wrote the same content. */
  private synchronized boolean copyFromPreviousPath(FileOwner owner, String path, String hash)
      throws IOException {
    for (OutputManifest.ManifestEntry previousEntry : manifest.getEntriesOfOwner(owner.name())) {
      if (previousEntry.hash().equals(hash)
          && isIntact(previousEntry)
          && !Files.exists(resolveOutputPath(owner.pathPrefix() + path))) {
        writeFile(
            owner, path, out -> Files.copy(resolveOutputPath(previousEntry.path()), out), _ -> {});
        return true;
      }
    }
    return false;
  }

  private void claimPath(OutputManifest.ManifestEntry entry) {
    String firstOwner = ownersByPath.putIfAbsent(entry.path(), entry.owner());
    if (firstOwner != null && !firstOwner.equals(entry.owner())) {
      throw new CuspidException(entry.path() + " is already written by " + firstOwner);
    }
  }

  private void backUpModifiedFile(
      Path target, OutputManifest.ManifestEntry entry, Consumer<String> notes) throws IOException {
    String currentHash = hashIfPresent(target);
    OutputManifest.ManifestEntry previousEntry = manifest.findEntry(entry.path()).orElse(null);
    if (previousEntry == null) {
      if (currentHash.equals(entry.hash())) {
        return;
      }
      throw new CuspidException(
          target + " exists and was not written by Cuspid: move it, or choose another --out");
    }
    if (currentHash.equals(entry.hash()) || manifest.containsHash(entry.path(), currentHash)) {
      if (archive.isModelFile(previousEntry) && !previousEntry.key().equals(entry.key())) {
        archive.archiveFile(previousEntry);
      }
      return;
    }
    String name = String.valueOf(target.getFileName());
    int extensionIndex = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
    Path backup;
    int backupNumber = 1;
    do {
      backup =
          target.resolveSibling(
              name.substring(0, extensionIndex)
                  + ".kept"
                  + backupNumber++
                  + name.substring(extensionIndex));
    } while (Files.exists(backup, LinkOption.NOFOLLOW_LINKS));
    Files.move(target, backup);
    notes.accept(
        name + " was modified outside Cuspid, and is backed up as " + backup.getFileName());
  }

  private Path resolveOutputPath(String path) {
    Path relative = Path.of(path);
    if (path.isEmpty()
        || relative.getRoot() != null
        || !relative.normalize().equals(relative)
        || relative.startsWith("..")
        || relative.startsWith(INTERNAL_DIRECTORY)) {
      throw new CuspidException(path + " is not a path inside the output directory");
    }
    return root.resolve(relative);
  }

  private static String hashIfPresent(Path file) throws IOException {
    return Files.isRegularFile(file) ? ContentHashes.ofFile(file) : "";
  }
}
